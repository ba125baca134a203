shoal_module(jobs job_graph.cpp job_system.cpp scheduler.cpp scratch.cpp threads.cpp timeline.cpp)
