#pragma once

#include <shoal/assets/color.hpp>
#include <shoal/assets/hdr_image.hpp>
#include <shoal/assets/level_file.hpp>
#include <shoal/assets/material.hpp>
#include <shoal/assets/mesh.hpp>
#include <shoal/assets/model.hpp>
#include <shoal/assets/png.hpp>
#include <shoal/assets/pose_layout.hpp>
#include <shoal/assets/skeleton.hpp>
#include <shoal/assets/skin.hpp>
