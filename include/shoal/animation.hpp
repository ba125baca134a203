#pragma once

// Live poses of skeletons: blends, layers, IK, root motion, attachments and ragdolls. Link shoal::animation.
#include <shoal/animation/animator.hpp>
#include <shoal/animation/attachment.hpp>
#include <shoal/animation/plugin.hpp>
#include <shoal/animation/pose.hpp>
#include <shoal/animation/ragdoll.hpp>
#include <shoal/visual.hpp>
