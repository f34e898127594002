# find_package(vsip) gives the target vsip::vsip, for C VSIPL and for VSIPL++.

if(NOT TARGET vsip::vsip)
  get_filename_component(_vsip_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(vsip::vsip SHARED IMPORTED)
  set_target_properties(vsip::vsip PROPERTIES
    IMPORTED_LOCATION "${_vsip_prefix}/lib/libvsip.so"
    INTERFACE_INCLUDE_DIRECTORIES "${_vsip_prefix}/include"
    INTERFACE_LINK_LIBRARIES m)
  unset(_vsip_prefix)
endif()
