#include <algorithm>

#include "model/finding_kinds.hpp"
#include "report/html/parts.hpp"
#include "report/html/templates.hpp"

namespace synthwatch {

Html guidance_part(const FrontPage& page) {
  const auto results = [&](std::initializer_list<FindingKind> kinds) {
    Html lines;
    for (const FindingKind kind : kinds) {
      if (page.tests.contains(kind))
        lines += html("<li><span>{}</span> {}</li>", topic_of(kind).title, to_html(page.tests.at(kind)));
    }
    return html("<ul class=\"results\">{}</ul>", lines);
  };
  const auto by_verdict = [&](const char* leak, const char* pass, const char* doubt) {
    if (page.verdict == Verdict::leak_found || page.is_qualified) return escaped(leak);
    return escaped(page.verdict == Verdict::no_leak_found ? pass : doubt);
  };
  using enum FindingKind;
  return filled(
      templates::guidance_html,
      {{"means",
        by_verdict("An attack on an ordinary computer exposed people, given what its attacker holds.",
                   "None of the attacks that were tried exposed people.",
                   "Nothing either way: the audit is inconclusive.")},
       {"criteria", results({singling_out, linkability, inference})},
       {"isolation", results({singling_out, copies, values})},
       {"linkage", results({linkability, linkage, identifiers, row_order})},
       {"inference", results({membership, inference, reconstruction})},
       {"risk", by_verdict("A leak was found. This report documents the methods and results.",
                           "No leak was found. This report documents the methods and results.",
                           "This report supports no determination.")}});
}

}  // namespace synthwatch
