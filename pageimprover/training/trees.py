"""Writes boosted trees as ONNX, so that using them needs no LightGBM."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import onnx
from lightgbm import Booster
from onnx import helper

_ML = "ai.onnx.ml"


class Output(NamedTuple):
    """One column: the booster's raw score, times the weight, plus the offset."""

    booster: Booster
    weight: float
    offset: float = 0.0


def write_trees(outputs: Sequence[Output], table: str, path: Path) -> None:
    lists: dict[str, list[Any]] = defaultdict(list)

    def note(prefix: str, **values: Any) -> None:
        for name, value in values.items():
            lists[f"{prefix}_{name}"].append(value)

    trees = [
        (tree["tree_structure"], column, weight)
        for column, (booster, weight, _) in enumerate(outputs)
        for tree in booster.dump_model()["tree_info"]
        if weight
    ]
    for number, (root, column, weight) in enumerate(trees):
        nodes = [root]
        for index, node in enumerate(nodes):
            is_fork, ids = "threshold" in node, {"treeids": number, "nodeids": index}
            note("nodes", **ids, modes="BRANCH_LEQ" if is_fork else "LEAF")
            note("nodes", featureids=node.get("split_feature", 0))
            note("nodes", values=float(node.get("threshold", 0)))
            note("nodes", truenodeids=len(nodes) * is_fork, falsenodeids=(len(nodes) + 1) * is_fork)
            if is_fork:
                nodes += [node["left_child"], node["right_child"]]
            else:
                note("target", **ids, ids=column, weights=float(node["leaf_value"] * weight))
    lists["base_values"] = [output.offset for output in outputs]
    step = helper.make_node(
        "TreeEnsembleRegressor", [table], ["scores"], domain=_ML, n_targets=len(outputs)
    )
    step.attribute.extend(helper.make_attribute(*each) for each in lists.items())
    given, found = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, width])
        for name, width in ((table, outputs[0].booster.num_feature()), ("scores", len(outputs)))
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_ML, 3)]
    graph = helper.make_graph([step], "trees", [given], [found])
    onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=8), path)
