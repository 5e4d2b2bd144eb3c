# The compiler and libraries, for a machine without root or without Debian's packages. See docs/install.md.
name: synthwatch
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - binutils
  - c-compiler
  - ccache
  - cmake >=3.25
  - cxx-compiler
  - make
  - ninja
  - python >=3.11
  - sysroot_linux-64 2.28  # What is built runs on this glibc and later ones.
  # The engine's libraries. cmake/conda.cmake adds three that conda-forge lacks.
  - cli11
  - eigen
  - fast_float
  - fmt
  - libboost-headers
  - libhwy
  - libutf8proc
  - libxgboost * cpu*
  - nlohmann_json
  - openssl
  - readstat
  - zlib
  # Tests
  - gmock
  - gtest
