"""A matrix as it is typed in MATLAB, Python, LaTeX or a textbook. No code is run."""

import re
from collections import Counter
from itertools import takewhile

from ...core.cells import HALF_WIDTH, amount_of, form_of
from ...core.errors import InputError, QuestionError, listed
from ...core.patterns import regex
from .content import chosen

_FIGURE = r"\d+\.?\d*(?:e[-+]?\d+)?|\.\d+"
_IN_ROW = r"(?:[-+/\d\s,eE]|\.(?!\.)|NaN)++"  # NumPy prints ... for what it leaves out.
_ROW = regex(rf"[\[(]({_IN_ROW})[\])]")
_NESTED = regex(rf"\[(?:\s*{_ROW.pattern}\s*,?)++\s*\]")
_CALL = regex(
    r"\b(?:\w+\.)?(?:(?:as)?array|mat|matrix|DataFrame)\(\s*(\[[^][]*\])"
    r"""\s*(?:,\s*(?:dtype *= *)?[\w.'"]+\s*)?\)"""
)
_LITERAL = regex(
    rf"(?m)(?:^|(?<=[;,>]))[ \t]*(?:(?P<name>\w+) *= *)?(?:(?P<before>{_FIGURE}) *\.?\* *)?"
    r"\[(?P<cells>(?:[-+/\d\s.,;eE]|NaN)++)\](?P<turned>\.?'|\.T)?"
    rf"(?: *\.?(?:\* *(?P<times>{_FIGURE})|/ *(?P<over>{_FIGURE})))?(?=[ \t]*(?:[;,]|$))"
)
_STACK = regex(r"\[ *(\w+(?: *; *\w+)+) *\]|(?:np\.)?vstack\([\[(](\w+(?: *, *\w+)+)[\])]\)")
_NESTED_START = regex(r"(?m)^ *(?:[\w.]+\()?\[\[ *[-+.\d]")
_PROMPT = regex(r"(?m)^(?:(?:>>>|In \[\d+\]:)(?: *[\w.]+ *$)?|Out ?\[\d+\]:| *\.\.\.:? )")
_COMMENT = regex(r"(?ms:^[ \t]*%\{[ \t]*$.*?^[ \t]*%\})|(?s:('{3}|\"{3}).*?\1)|[%#].*")
_IN_LATEX = {
    r"\\begin\{[bp]?matrix\}": "[",
    r"\\end\{[bp]?matrix\}": "]",
    r"\\frac\{(\d+)\}\{(\d+)\}": r"\1/\2",
    r"\\\\": ";",
    r"[&$]": " ",
}
_CONTINUATION = regex(r"\.\.\..*\n")
_HOUSEKEEPING = regex(
    r"\b(?:clc|clear|close|format|import|from)\b[ \w.*]*|\b(?:print|disp)\(\w+\)|>>|[;,\s]"
)
_ASSIGNMENT = regex(
    r"(?m)^(?:>>|clc\b.*?|clear\b.*?)? *\w+ *(?:=|<-) *"
    r"(?:[\w.]+\(|[\d.e+-]+ *\.?\* *)*(?:\[|c\()[\[\s]*[-+.\d]"
)
_POINT = regex(  # With no brackets and no decimals, the numbers may be the codes of items.
    r"(?:(?P<name>[^\W\d]\w*) *(?:[=:] *[\[(]|:(?=.*\d\.\d))|\()"
    rf"(?P<cells>{_IN_ROW})[\])]?[;,.。]?"
)
_FEWEST_POINTS = 3


def rows_in_code(text: str, name: str | int | None) -> str | None:
    """Give a matrix as lines of numbers, or None if the text is no code."""
    code = _as_matlab(text)
    if name is None and (points := _points(code)):
        return points
    code = _with_stacks(code)
    literals = list(_LITERAL.finditer(code))
    are_alone = bool(literals) and not _HOUSEKEEPING.sub("", _LITERAL.sub("", code))
    if are_alone and len(literals) == 1:
        return _rows(literals[0])
    by_name = {literal["name"]: literal for literal in reversed(literals) if literal["name"]}
    if are_alone and not by_name and not any(map(_is_vector, literals)):
        by_name = {str(k): literal for k, literal in enumerate(literals, 1)}
    elif not _ASSIGNMENT.search(code) and not _NESTED_START.search(text):
        return None
    if not by_name:
        raise InputError("It is code, which is not run. Give the numbers alone, a row to a line.")
    if name is None:
        raise _which(by_name)
    return _rows(by_name[chosen(sorted(by_name), name, "matrix")])


def _which(by_name: dict[str, re.Match[str]]) -> QuestionError:
    vectors = sorted(name for name, literal in by_name.items() if _is_vector(literal))
    matrices = sorted(by_name.keys() - vectors)
    cause = "It is code, which is not run."
    if vectors and matrices:
        cause += f" Its vectors ({listed(vectors)}) can be named too, as a sheet or as weights."
    elif len(vectors) > 1:
        cause += " To join vectors, add X=[x;y] for each as a row, or X=[x;y]' for columns."
    readings = {f"For {name} as it is first typed": {"sheet": name} for name in matrices or vectors}
    return QuestionError(cause, readings)


def _as_matlab(text: str) -> str:
    def joined(nested: re.Match[str]) -> str:
        rows = _ROW.findall(nested[0][1:-1])
        return f"[{';'.join(rows)}]".replace("\n", " ")

    code = _COMMENT.sub("", _PROMPT.sub("", text.translate(HALF_WIDTH)))
    if "matrix}" in code:
        for pattern, plain in _IN_LATEX.items():
            code = re.sub(pattern, plain, code)
    code = re.sub(r"\b(?:np\.)?nan\b", "NaN", code)
    code = _CALL.sub(r"\1", _NESTED.sub(joined, code))
    return _CONTINUATION.sub(" ", code)


def _with_stacks(code: str) -> str:
    """Write out `[x1; x2]` or `np.vstack((x, y))`, where each vector is given once, in numbers."""
    if not _STACK.search(code):
        return code
    n_uses = Counter(re.findall(r"\b(\w+)(?:[\[(][^=\n]{,80}[\])])? *[-+*/]?=(?!=)", code))
    vectors = {
        literal["name"]: _rows(literal)
        for literal in _LITERAL.finditer(code)
        if n_uses[literal["name"]] == 1 and _is_vector(literal)
    }

    def written_out(stack: re.Match[str]) -> str:
        names = re.findall(r"\w+", stack[1] or stack[2])
        is_known = vectors.keys() >= set(names)
        return f"[{';'.join(vectors[name] for name in names)}]" if is_known else stack[0]

    return _STACK.sub(written_out, code)


def _is_vector(literal: re.Match[str]) -> bool:
    return not literal["turned"] and not re.search(r"[;\n]", literal["cells"].strip("; \n"))


def _points(code: str) -> str | None:
    """Read a line for each sample, as `x1 = (80, 10, 6)` or `(80, 10, 6)`."""
    lines = list(filter(None, map(str.strip, code.split("\n"))))
    points = list(filter(None, takewhile(bool, map(_POINT.fullmatch, lines))))
    are_alike = len({form_of(point["name"] or "") for point in points}) == 1
    if len(points) < max(len(lines), _FEWEST_POINTS) or not are_alike:
        return None
    return "\n".join(" ".join([point["name"] or "", *_cells(point["cells"])]) for point in points)


def _cells(row: str) -> list[str]:
    return re.sub(" */ *", "/", row).replace(",", " ").split()


def _rows(literal: re.Match[str]) -> str:
    rows = list(filter(None, map(_cells, re.split(r"[;\n]", literal["cells"]))))
    if len(set(map(len, rows))) > 1:
        odd = next(k for k, row in enumerate(rows, 1) if len(row) != len(rows[0]))
        raise InputError(f"Row {odd} of the matrix has not the {len(rows[0])} numbers of row 1.")
    rows = [[_scaled(cell, literal) for cell in row] for row in rows]
    return "\n".join(map(" ".join, zip(*rows, strict=True) if literal["turned"] else rows))


def _scaled(cell: str, literal: re.Match[str]) -> str:
    factors = literal.group("before", "times", "over")
    if not (any(factors) or "/" in cell) or (number := amount_of(cell)) is None:
        return cell
    before, times, over = (float(factor or 1) for factor in factors)
    if not over:
        raise InputError("The matrix is divided by 0.")
    return str(before * number * times / over)
