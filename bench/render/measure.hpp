#pragma once

#include <shoal/render.hpp>

#include <algorithm>
#include <chrono>

#include "percentile.hpp"
#include "render/gl/device.hpp"

namespace bench {

/// Gathers times, in milliseconds.
class Times {
public:
    void measure(shoal::FunctionRef<void()> work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        all_.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }

    double median() const { return bench::median(all_); }

private:
    std::vector<double> all_;
};

/// All of a frame's work up to the draws, which a software driver would take seconds over. The buffers are OpenGL's.
class Batching {
public:
    explicit Batching(shoal::QualityTier tier = shoal::QualityTier::high) : tier_(tier) {}

    /// Runs one frame's batching, and returns the bytes that it has uploaded.
    std::size_t frame(const shoal::World& world, const shoal::Camera& camera) {
        list_.update(world, {camera, {}, {.tier = tier_}, {1280, 720}}, 0.5F);
        return list_.uploaded_bytes();
    }

    /// Has the driver move the frame's matrices from their staging buffer into their texture, as a draw would. On a GPU
    /// that is not the processor's work.
    void transfer() const {
        for (const shoal::DrawItem& item : list_.items())
            shoal::detail::GlDevice::bind_texture(*item.buffers.matrices, shoal::gl::Unit::matrices);
    }

    std::size_t seen() const {
        std::size_t count = 0;
        for (const shoal::DrawItem& item : list_.items()) {
            for (const shoal::InstancedDraw& draw : item.visible) count += draw.instances.count;
        }
        return count;
    }

private:
    shoal::Window context_ = *shoal::Window::open({.width = 16, .height = 16, .offscreen = true});
    shoal::detail::GlDevice device_;
    shoal::DrawList list_{device_};
    shoal::QualityTier tier_;
};

void measure_instances(int threads, shoal::QualityTier tier);
void measure_crowd(int threads);
void measure_frames();
void measure_lights();
void measure_particles();

}  // namespace bench
