# Tells the report's tests where the stored report is, whichever folder they run in.
set_property(SOURCE ${test_units}
             PROPERTY COMPILE_DEFINITIONS SYNTHWATCH_STORED_REPORT="${PROJECT_SOURCE_DIR}/tests/report/format_1.json")
