# Every test may use the other forms of the stand-in disc.
if(EEP_HAVE_STANDIN)
  add_dependencies(tests standin standin_forms standin_bench scripted_guest)
endif()
