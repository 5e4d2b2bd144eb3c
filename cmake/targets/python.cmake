# The Python module. pip builds it through scikit-build-core, which sets SKBUILD. With SYNTHWATCH_PYTHON it is
# built beside the command instead, and <build>/python holds a package that can be imported.
option(SYNTHWATCH_PYTHON "Build the Python module" OFF)
if(NOT (SYNTHWATCH_PYTHON OR SKBUILD))
  return()
endif()

find_package(Python 3.11 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "Python's headers are missing. On Debian, install them with:\n"
                      "  sudo apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The module has no hot code, so nanobind may optimise it for size. The engine keeps its own flags.
folder_units(module_units python)
# STABLE_ABI takes effect where pip asks for it, from Python 3.12 on.
nanobind_add_module(synthwatch_python STABLE_ABI NB_SUPPRESS_WARNINGS ${module_units})
get_target_property(nanobind_library synthwatch_python LINK_LIBRARIES)
list(FILTER nanobind_library INCLUDE REGEX "^nanobind")
target_compile_options(${nanobind_library} PRIVATE -w)
set_target_properties(synthwatch_python PROPERTIES
  OUTPUT_NAME _engine LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/synthwatch)
target_include_directories(synthwatch_python PRIVATE python)
target_compile_definitions(synthwatch_python PRIVATE SYNTHWATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(synthwatch_python PRIVATE synthwatch_cli)
# Only the entry point is exported, so no symbol of the engine or of a C++ runtime meets its namesake in another extension.
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__engine; local: *; };\n")
target_link_options(synthwatch_python PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)

if(NOT SKBUILD)
  file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       python/synthwatch/*.py* python/synthwatch/_libraries)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python/synthwatch)
  foreach(file IN LISTS package_files)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${file} ${PROJECT_BINARY_DIR}/${file} SYMBOLIC)
  endforeach()
  return()
endif()

install(TARGETS synthwatch_python LIBRARY DESTINATION synthwatch)
