find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(core_tests ${test_sources})
set_target_properties(core_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_link_libraries(core_tests PRIVATE core GTest::gtest_main)
target_precompile_headers(core_tests PRIVATE <gtest/gtest.h> <random>)
add_test(NAME core_tests COMMAND core_tests)

# Apart from the rest, because it needs data that is not in the repository.
add_executable(published_vectors ../published/ff1_samples.cpp)
target_include_directories(published_vectors PRIVATE .)
target_link_libraries(published_vectors PRIVATE core GTest::gtest_main nlohmann_json::nlohmann_json)

# These take far longer to optimise than to run.
target_compile_options(core_tests PRIVATE -O0)
target_compile_options(published_vectors PRIVATE -O0)
