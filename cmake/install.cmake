# Installs the headers and the package that find_package(xlogistic) reads.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/xlogistic)
set(bundle_folder ${CMAKE_INSTALL_INCLUDEDIR}/xlogistic-dependencies)

# The user cannot find what had to be fetched, so it is installed too, in a folder where it overwrites nothing.
set(packages_to_find "")
set(io_targets_to_find "")
foreach(dependency IN ITEMS xtensor-blas xtensor xtl FastFloat::fast_float nlohmann_json::nlohmann_json)
  set(fetched OFF)
  if(TARGET ${dependency})
    get_target_property(fetched ${dependency} XLOGISTIC_FETCHED)
  endif()
  if(fetched)
    get_target_property(headers ${dependency} INTERFACE_INCLUDE_DIRECTORIES)
    install(DIRECTORY ${headers}/ DESTINATION ${bundle_folder})
    string(REGEX REPLACE ".*::" "" name ${dependency})
    file(GLOB licences ${headers}/../LICENSE*)
    install(FILES ${licences} DESTINATION ${bundle_folder}/licences/${name})
    target_include_directories(xlogistic INTERFACE $<INSTALL_INTERFACE:${bundle_folder}>)
  elseif(dependency MATCHES ::)
    list(APPEND io_targets_to_find ${dependency})
  else()
    list(APPEND packages_to_find ${dependency})
  endif()
endforeach()

configure_file(cmake/xlogisticConfig.cmake.in xlogisticConfig.cmake @ONLY)
write_basic_package_version_file(xlogisticConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/xlogistic DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS xlogistic EXPORT xlogisticTargets)
install(EXPORT xlogisticTargets NAMESPACE xlogistic:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/xlogisticConfig.cmake ${PROJECT_BINARY_DIR}/xlogisticConfigVersion.cmake
  cmake/compiled.cmake DESTINATION ${package_folder})
