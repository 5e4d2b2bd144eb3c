"""Rules for the C++ sources that no compiler checks."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.MULTILINE | re.DOTALL)
TYPE = re.compile(r"^(?:struct|class|enum class) (\w+)(?: final)? [{:]", re.MULTILINE)


def test_no_two_types_share_a_name():
    """The linker would silently give both the same destructor."""
    names = Counter(
        name
        for folder in ("include", "src", "python", "tests")
        for path in (ROOT / folder).rglob("*.[ch]pp")
        for name in TYPE.findall(UNNAMED_NAMESPACE.sub("", path.read_text()))
    )
    assert "AuditResult" in names
    assert [name for name, count in names.items() if count > 1] == []
