import numpy as np

from pageimprover.framing import View
from pageimprover.network.masks import read_masks
from pageimprover.network.tile import Layout
from pageimprover.photographs import Photograph


def test_a_pass_that_takes_the_table_for_a_page_does_not_split_a_cover():
    layout = Layout()
    logits = np.zeros((2, len(layout.classes), 96, 176), np.float32)
    logits[:, layout.classes.index("surround")] = 10
    cover, table = np.s_[10:86, 90:160], np.s_[2:94, 2:90]
    logits[0, layout.classes.index("page")][cover] = 20
    mirrored = logits[1, :, :, ::-1]
    mirrored[layout.classes.index("page")][cover] = 20
    mirrored[layout.classes.index("left")][cover] = 20
    mirrored[layout.classes.index("right")][table] = 20
    mirrored[layout.classes.index("surround")][table] = 0
    view = View.of(Photograph.from_array(np.zeros((384, 704, 3), np.uint8)))

    crops = read_masks(logits, layout, view).crops

    assert list(crops) == ["page"]
    assert np.allclose(crops["page"].corners[::2], [(360, 40), (640, 344)], atol=4)
