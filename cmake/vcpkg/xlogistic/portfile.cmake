# An overlay port: it installs the checkout that it lies in.
get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

set(VCPKG_BUILD_TYPE release) # headers only

vcpkg_check_features(OUT_FEATURE_OPTIONS features FEATURES command XLOGISTIC_BUILD_EXAMPLES)
vcpkg_cmake_configure(
  SOURCE_PATH "${SOURCE_PATH}"
  OPTIONS ${features} -DXLOGISTIC_BUILD_TESTS=OFF)
vcpkg_cmake_install()
if("command" IN_LIST FEATURES)
  vcpkg_copy_tools(TOOL_NAMES xlogistic AUTO_CLEAN)
endif()
vcpkg_cmake_config_fixup(CONFIG_PATH share/cmake/xlogistic)
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
