"""The options that reproduce each textbook's or tool's tree. docs/other-tools.md has the same table."""

from typing import Any

from xltree.options import Options, resolve

# What a preset decides, whether or not it names it.
METHOD = (
    *("algorithm", "criterion", "thresholds", "missing", "split"),
    *("min_split", "min_leaf", "min_purity", "min_gain", "prune", "cp", "leaves"),
)

PRESETS: dict[str, dict[str, Any]] = {
    "ID3 (Quinlan, Mitchell)": {},
    "C4.5 (Quinlan)": {"algorithm": "c45"},
    "The plain highest gain ratio": {"criterion": "gain-ratio"},
    "Gini (Tan and others)": {"criterion": "gini"},
    "CART by goodness (Larose)": {"criterion": "goodness"},
    "Pre-pruning (Zhou)": {"prune": "early"},
    "Weka's J48": {"algorithm": "j48"},
    "Weka's Id3": {"min_gain": "0.000001"},
    "R's rpart": {"algorithm": "rpart"},
    "scikit-learn": {"algorithm": "cart"},
    "RapidMiner, roughly": {"criterion": "gain-ratio", "min_split": "4", "min_leaf": "2", "min_gain": "0.01"},
}


def preset_of(options: Options) -> str:
    """Empty if the options are nobody's."""

    def method(of: Options) -> list[object]:
        return [getattr(of, name) for name in METHOD if name != "split"]

    return next((name for name, preset in PRESETS.items() if method(resolve(preset)) == method(options)), "")
