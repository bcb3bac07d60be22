add_dependencies(test_check ptosim_command)
# omission.c stands between the shipped kernels and these.
foreach(name pto_launch pto_issue pto_set_flag pto_wait_flag pto_pipe_barrier)
    target_link_options(test_check PRIVATE LINKER:--wrap=${name})
endforeach()
