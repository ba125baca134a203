#pragma once

#include <shoal/core.hpp>
#include <shoal/jobs/job_system.hpp>
#include <shoal/jobs/scratch.hpp>
#include <shoal/jobs/timeline.hpp>
