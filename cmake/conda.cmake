# What a build in a conda environment needs beside environment.yml. conda-forge lacks three small libraries, so each is
# the system's copy if there is one, and otherwise its authors' release. Without a network, unpack the release yourself
# and name its folder with -DFETCHCONTENT_SOURCE_DIR_LIBCSV, _MUSTACHE or _RANDOM123.
include(FetchContent)
set(borrowed ${PROJECT_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed}/kainjow)

# borrow(<name> <Debian package> <header or folder as included> <the same in the release> <URL> <SHA-256>)
# Links it into `borrowed`, which keeps the system's other headers out of the build.
macro(borrow name package included released url checksum)
  list(REMOVE_ITEM missing_packages ${package})
  string(TOUPPER FETCHCONTENT_SOURCE_DIR_${name} given)
  if(EXISTS /usr/include/${included} AND NOT ${given})
    file(CREATE_LINK /usr/include/${included} ${borrowed}/${included} SYMBOLIC)
  else()
    # SOURCE_SUBDIR names no folder, so the release's own build is left out.
    FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${checksum} SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    file(CREATE_LINK ${${name}_SOURCE_DIR}/${released} ${borrowed}/${included} SYMBOLIC)
  endif()
endmacro()

borrow(libcsv libcsv-dev csv.h csv.h
       https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz
       d9c0431cb803ceb9896ce74f683e6e5a0954e96ae1d9e4028d6e0f967bebd7e4)
borrow(mustache libkainjow-mustache-dev kainjow/mustache.hpp mustache.hpp
       https://github.com/kainjow/Mustache/archive/refs/tags/v4.1.tar.gz
       acd66359feb4318b421f9574cfc5a511133a77d916d0b13c7caa3783c0bfe167)
borrow(random123 librandom123-dev Random123 include/Random123
       https://github.com/DEShawResearch/random123/archive/refs/tags/v1.14.0.tar.gz
       effafd8656b18030b2a5b995cd3650c51a7c45052e6e1c21e48b9fa7a59d926e)
list(APPEND SYNTHWATCH_INCLUDE_DIRS ${borrowed})

if(libcsv_SOURCE_DIR)
  enable_language(C)
  set(SYNTHWATCH_BORROWED_SOURCES ${libcsv_SOURCE_DIR}/libcsv.c)
  set_source_files_properties(${SYNTHWATCH_BORROWED_SOURCES} PROPERTIES COMPILE_OPTIONS -w)
else()
  # The static one if there is one, which keeps the system's folder off the program's search path.
  find_library(system_libcsv NAMES libcsv.a csv PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu /usr/lib64 REQUIRED)
  list(APPEND SYNTHWATCH_LIBRARIES ${system_libcsv})
endif()

# ReadStat brings GNU libiconv, whose header hides the C library's.
need(libiconv iconv.h iconv)
