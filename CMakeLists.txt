cmake_minimum_required(VERSION 3.25)
project(synthwatch VERSION 0.1.1 LANGUAGES CXX)

option(SYNTHWATCH_TESTS "Build the tests" OFF)
option(SYNTHWATCH_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(SYNTHWATCH_UNITY "Compile each folder as one unit, which is quicker from scratch" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(vectorise " -fvect-cost-model=dynamic")  # clang vectorises this much at -O2 already.
  add_compile_options(-Wno-restrict)  # g++ 12 raises it falsely on std::string (GCC bug 105329).
else()
  add_compile_options(-Wno-deprecated-declarations)  # clang raises it inside libstdc++ 12's stable_sort.
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2${vectorise} -fno-math-errno -fno-semantic-interposition -DNDEBUG")
if(SYNTHWATCH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/units.cmake)
include(cmake/dependencies.cmake)

folder_units(engine_units src EXCLUDE "^cli")
add_library(synthwatch STATIC ${engine_units} ${SYNTHWATCH_BORROWED_SOURCES})
target_compile_features(synthwatch PUBLIC cxx_std_20)
target_include_directories(synthwatch
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE src ${PROJECT_BINARY_DIR}/generated)
target_include_directories(synthwatch SYSTEM PRIVATE ${SYNTHWATCH_INCLUDE_DIRS})
target_compile_definitions(synthwatch PRIVATE SYNTHWATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(synthwatch PRIVATE ${SYNTHWATCH_LIBRARIES})

folder_units(cli_units src INCLUDE "^cli")
if(cli_units)
  add_library(synthwatch_cli STATIC ${cli_units})
  target_include_directories(synthwatch_cli PUBLIC src)
  target_link_libraries(synthwatch_cli PUBLIC synthwatch)
  target_compile_definitions(synthwatch_cli PRIVATE SYNTHWATCH_VERSION="${PROJECT_VERSION}")
  target_compile_options(synthwatch_cli PRIVATE -O1)  # It has no hot code, and CLI11 is slow to optimise.

  add_executable(synthwatch_command app/main.cpp)
  set_target_properties(synthwatch_command PROPERTIES OUTPUT_NAME synthwatch)
  target_link_libraries(synthwatch_command PRIVATE synthwatch_cli)
endif()

if(SYNTHWATCH_TESTS)
  find_package(GTest REQUIRED)
  folder_units(test_units tests EXCLUDE "^(python|fuzz|package)" DEALT_INTO 4)
  add_executable(synthwatch_tests ${test_units})
  target_include_directories(synthwatch_tests PRIVATE src tests ${PROJECT_BINARY_DIR}/generated)
  target_compile_options(synthwatch_tests PRIVATE -O0)
  target_link_libraries(synthwatch_tests PRIVATE synthwatch GTest::gmock GTest::gtest_main)
endif()

# Each file here adds targets beside the engine: the installed package, the Python module, benchmarks.
file(GLOB extra_targets CONFIGURE_DEPENDS cmake/targets/*.cmake)
foreach(file IN LISTS extra_targets)
  include(${file})
endforeach()
