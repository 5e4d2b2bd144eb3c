#include "report/html/parts.hpp"
#include "report/html/templates.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {

std::string to_html(const AuditResult& result) {
  const FrontPage page = front_page_of(result);
  return page_with_annex(page, filled(templates::audit_html, {{"sections", sections_part(result)},
                                                              {"reach", reach_part(result)},
                                                              {"guidance", guidance_part(page)},
                                                              {"record", record_part(result.record)},
                                                              {"attacks", attacks_part(result)}}));
}

}  // namespace synthwatch
