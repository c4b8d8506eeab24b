# cmake -B build/cmake [-DPG_CONFIG=...] && cmake --build build/cmake && cmake --install build/cmake
cmake_minimum_required(VERSION 3.20)

set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build")
project(shortcode LANGUAGES CXX)

option(WERROR "Make warnings errors")
option(QUICK "Optimise less")
option(SHORTCODE_TESTS "Build the core's unit tests")
option(SHORTCODE_FUZZERS "Build the fuzzers, which need Clang")
set(SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_program(PG_CONFIG pg_config REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)

function(read_output variable)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${output}" PARENT_SCOPE)
endfunction()

# The sources of a folder are compiled as one unit, as in config/extension.mk. Clang's analyzer looks
# into included sources only if the name of the including file has this word.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "UnifiedSource_\\1" group "${source}")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

read_output(extension_version "${PROJECT_SOURCE_DIR}/scripts/version")
read_output(pg_version "${PG_CONFIG}" --version)
read_output(pg_headers "${PG_CONFIG}" --includedir-server)
read_output(pg_other_headers "${PG_CONFIG}" --includedir)
read_output(pg_libraries "${PG_CONFIG}" --pkglibdir)
read_output(pg_share "${PG_CONFIG}" --sharedir)

string(REGEX MATCH "[0-9]+" pg_major "${pg_version}")
if(pg_major LESS 15)
  message(FATAL_ERROR "shortcode needs PostgreSQL 15 or later, but found ${pg_version}")
endif()
if(NOT EXISTS "${pg_headers}/postgres.h")
  message(FATAL_ERROR "${PG_CONFIG} leads to no postgres.h: install PostgreSQL's server headers, "
                      "such as postgresql-server-dev-${pg_major} or postgresql${pg_major}-devel, "
                      "or set PG_CONFIG")
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/core/*.cpp)
file(GLOB_RECURSE pg_sources CONFIGURE_DEPENDS src/pg/*.cpp)
file(GLOB sql_parts CONFIGURE_DEPENDS sql/parts/*.sql)
file(GLOB sql_updates CONFIGURE_DEPENDS sql/updates/*.sql)
file(STRINGS config/cxxflags.txt flags)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             shortcode.control config/cxxflags.txt)

# GCC takes an included source for a header, in which it would warn of each anonymous namespace.
list(APPEND flags $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
if(WERROR)
  list(APPEND flags -Werror)
endif()
if(SANITIZE)
  list(APPEND flags -fsanitize=${SANITIZE} -fno-sanitize-recover=all -fno-wrapv)
endif()
if(SHORTCODE_FUZZERS)
  list(APPEND flags -fsanitize=fuzzer-no-link)
endif()
if(SHORTCODE_TESTS OR SHORTCODE_FUZZERS)
  list(APPEND flags -fno-lto -D_GLIBCXX_ASSERTIONS)
endif()
if(QUICK)
  list(APPEND flags -O1 -g1)
endif()
add_compile_options(${flags})
add_link_options(${flags})

add_library(core OBJECT ${core_sources})
compile_by_folder(core ${core_sources})
target_include_directories(core PUBLIC src)
target_link_libraries(core PUBLIC OpenSSL::Crypto)

list(FILTER pg_sources EXCLUDE REGEX /module.cpp$)
add_library(shortcode MODULE src/pg/module.cpp ${pg_sources})
compile_by_folder(shortcode ${pg_sources})
set_target_properties(shortcode PROPERTIES PREFIX "")
target_include_directories(shortcode SYSTEM PRIVATE "${pg_headers}" "${CSV_INCLUDE_DIR}")
target_compile_definitions(shortcode PRIVATE SHORTCODE_VERSION="${extension_version}")
target_compile_options(shortcode PRIVATE "-idirafter${pg_other_headers}"
                       "-idirafter${PROJECT_SOURCE_DIR}/config/compat")
target_link_libraries(shortcode PRIVATE core "${CSV_LIBRARY}")

# CMake's prologue would make ours a system header, and hide warnings in it. One file reads it as
# text, because that is the only way for clang-tidy to see its macros.
set(CMAKE_PCH_PROLOGUE "")
target_precompile_headers(shortcode PRIVATE config/precompiled.h)
set_source_files_properties(src/pg/module.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

set(install_script "${PROJECT_BINARY_DIR}/shortcode--${extension_version}.sql")
add_custom_command(OUTPUT "${install_script}" DEPENDS ${sql_parts}
                   COMMAND "${CMAKE_COMMAND}" -E cat ${sql_parts} > "${install_script}" VERBATIM)
add_custom_target(install_script ALL DEPENDS "${install_script}")

install(TARGETS shortcode DESTINATION "${pg_libraries}")
install(FILES shortcode.control "${install_script}" ${sql_updates}
        DESTINATION "${pg_share}/extension")

if(SHORTCODE_TESTS)
  enable_testing()
  add_subdirectory(test/unit)
endif()
if(SHORTCODE_FUZZERS)
  add_subdirectory(test/fuzz)
endif()
