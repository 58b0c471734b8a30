"""The one table of similarities. It drives the library, the commands, the docs and the tests."""

from typing import NamedTuple


class Similarity(NamedTuple):
    """A similarity is built by the function of its name in `measures`."""

    formula: str
    chinese: str
    takes: tuple[str, ...] = ()
    needs_zero: bool = False  # Whether it compares amounts, so that shifting a column changes it


SIMILARITIES = {
    "euclidean": Similarity("1 − c·√Σ(x − y)²", "欧氏距离法", ("c",)),
    "cityblock": Similarity("1 − c·Σ|x − y|", "海明距离法（绝对值减数法）", ("c",)),
    "chebyshev": Similarity("1 − c·max|x − y|", "切比雪夫距离法", ("c",)),
    "minkowski": Similarity("1 − c·(Σ|x − y|^p)^(1/p)", "闵可夫斯基距离法", ("c", "p")),
    "max-min": Similarity("Σmin(x, y) / Σmax(x, y)", "最大最小法", needs_zero=True),
    "arithmetic-min": Similarity("Σmin(x, y) / ½Σ(x + y)", "算术平均最小法", needs_zero=True),
    "geometric-min": Similarity("Σmin(x, y) / Σ√(x·y)", "几何平均最小法", needs_zero=True),
    "cosine": Similarity("x·y / (‖x‖‖y‖)", "夹角余弦法", ("signed",), needs_zero=True),
    "dot": Similarity("x·y / c", "数量积法", ("c", "signed"), needs_zero=True),
    "correlation": Similarity("Pearson's r between the rows", "相关系数法", ("signed",)),
    "abs-correlation": Similarity("Σ|x − x̄||y − ȳ| / (‖x − x̄‖‖y − ȳ‖)", "绝对相关系数法"),
    "exponential": Similarity("mean of exp(−¾((x − y)/s)²)", "指数相似系数法"),
    "nonparametric": Similarity("½(1 + (n₊ − n₋)/(n₊ + n₋))", "非参数法"),
    "abs-exponent": Similarity("exp(−Σ|x − y|)", "绝对值指数法"),
    "abs-reciprocal": Similarity("c / Σ|x − y|", "绝对值倒数法", ("c",)),
    "lattice": Similarity("exp(−((x̄ − ȳ)/(s_x + s_y))²)", "格贴近度"),
    "mutual-information": Similarity("I(x, y) / √(H(x)·H(y))", "互信息"),
}
READY = "precomputed"
SIGNED = ("shift", "range")
METHODS = {
    "tree": "最大树法",
    "closure": "传递闭包法",
    "direct": "直接聚类法",
    "netting": "编网法",
    "centroid": "重心法",
}
