# An overlay port: it installs the checkout that it lies in.
get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

set(VCPKG_BUILD_TYPE release) # headers only

vcpkg_cmake_configure(
  SOURCE_PATH "${SOURCE_PATH}"
  OPTIONS -DXLOGISTIC_BUILD_EXAMPLES=OFF -DXLOGISTIC_BUILD_TESTS=OFF)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH share/cmake/xlogistic)
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
