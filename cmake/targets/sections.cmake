# Lists the folders of src/sections in two headers, "sections/all_section.hpp" and "sections/all_json.hpp", so that a
# new section needs no line in the audit or in the reports.
block()
  foreach(part IN ITEMS section json)
    file(GLOB lines CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/sections/*/${part}.hpp)
    list(TRANSFORM lines REPLACE "(.+)" "#include \"\\1\"\n")
    string(JOIN "" includes ${lines})
    file(CONFIGURE OUTPUT generated/sections/all_${part}.hpp CONTENT "#pragma once\n${includes}")
  endforeach()
endblock()
