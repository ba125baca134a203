shoal_module(jobs job_graph.cpp job_system.cpp scheduler.cpp scratch.cpp thread_group.cpp timeline.cpp usable_cores.cpp)
