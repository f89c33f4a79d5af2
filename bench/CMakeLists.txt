# What bench.py runs.
add_custom_target(benchmarks)
add_dependencies(benchmarks eeparity)
if(EEP_HAVE_STANDIN)
  add_dependencies(benchmarks standin standin_bench)
endif()
