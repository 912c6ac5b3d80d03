"""The three states of a training label, as grey levels."""

REMOVE, IGNORE, KEEP = 255, 128, 0
LABEL_SUFFIX = ".label.png"
