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


def sources_with(pattern):
    paths = (
        path for folder in ("app", "include", "python", "src") for path in (ROOT / folder).rglob("*.[ch]pp")
    )
    return {str(path.relative_to(ROOT)) for path in paths if re.search(pattern, path.read_text())}


def test_only_one_file_needs_linux():
    headers = r"<(linux/\w+|malloc|sched|sys/(epoll|prctl|random|sendfile|syscall|sysinfo))\.h>"
    calls = r'"/(proc|sys)/|\b(O_TMPFILE|MADV_HUGEPAGE|fdatasync|mremap|pipe2)\b'
    assert sources_with(f"{headers}|{calls}") == {"src/base/system_linux.cpp"}


def test_fmt_is_included_as_its_newer_versions_require():
    assert sources_with("<fmt/core.h>") == set()
    assert sources_with("fmt::join") <= sources_with("<fmt/ranges.h>")
