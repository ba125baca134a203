#include "hexworld/fairies/scheduler.hpp"

#include <shoal/core/detail/per_thread.hpp>
#include <shoal/core/float_mode.hpp>

#include <bit>

#include "hexworld/blocks/section_kernels.hpp"
#include "hexworld/fairies/user_rule_runner.hpp"

namespace shoal {
namespace detail::hex {
namespace {

constexpr int builtin_count = static_cast<int>(builtin_fairies.size());
constexpr FairySet sun_fairy = 1;
/// An awake bit of no fairy, which keeps a section selected through a turn that has several passes.
constexpr FairySet in_this_turn = FairySet{1} << 63;
static_assert(builtin_fairies[0].rule == NatureRule::sun && builtin_count + Fairies::max_added < 63);

/// The fairies to wake when these bits of a block change. A user's fairy may read any bit.
FairySet readers_of(std::uint32_t bits) {
    FairySet readers = ~FairySet{0} << builtin_count & ~in_this_turn;
    for (int i = 0; i < builtin_count; ++i) readers |= FairySet{(builtin_fairies[i].reads & bits) != 0} << i;
    return readers;
}

KindSet kinds_near(const SimulatedChunk& chunk, int section, ivec2 reach) {
    KindSet kinds = chunk.summaries[section].kinds;
    if (reach.y > 0) kinds = kinds | chunk.summary_of(section - 1).kinds | chunk.summary_of(section + 1).kinds;
    if (reach.x == 0) return kinds;
    for (const SimulatedChunk* const next : chunk.around) {
        if (next) kinds = kinds | next->summaries[section].kinds;
    }
    return kinds;
}

}  // namespace

FairyScheduler::FairyScheduler() : region_(sun_fairy) {
    for (const BuiltinFairy& builtin : builtin_fairies)
        work_.push_back({std::string(builtin.name.substr(builtin.name.find('.') + 1))});
}

Status check_fairy(const Fairy& fairy, std::span<const Fairy> earlier) {
    const auto fault = [&](std::string_view cause) { return Error{concat({"the fairy '", fairy.name, "' ", cause})}; };
    if (fairy.name.empty() || std::ranges::count(earlier, fairy.name, &Fairy::name) > 0)
        return fault("needs a name that no other of yours has");
    if (earlier.size() >= Fairies::max_added)
        return fault(concat({"is one too many: ", Fairies::max_added, " can be added"}));
    if (!fairy.rule == !fairy.gives) return fault("must have a rule or give, and not both");
    if (fairy.every < 1) return fault(concat({"must come every 1 or more steps, not ", fairy.every}));
    if ((fairy.visits.bits & ~KindSet{boundary_block.kind()}.bits) == 0)
        return fault("must visit some kind that is not bedrock");
    return {};
}

void FairyScheduler::add(Fairy fairy) {
    check_fairy(fairy, added_).require();
    fairy.visits.bits &= ~KindSet{boundary_block.kind()}.bits;
    region_.wake(FairySet{1} << work_.size());
    work_.push_back({fairy.name});
    added_.push_back(std::move(fairy));
}

void FairyScheduler::step(State& world, std::span<const Viewpoint> viewpoints, const Nature& nature, SimdTarget simd) {
    simd_ = simd;
    bind(world, nature);
    region_.update(world, viewpoints);
    region_.wake_edited(simd, readers_of);
    const std::uint64_t age = world.cache.age();
    for (int i = 0; i < builtin_count; ++i) {
        if (is_due(builtin_fairies[i], nature, age)) take_turn(i);
    }
    for (int i = 0; i < std::ssize(added_); ++i) {
        if (age % added_[i].every == 0) take_added_turn(builtin_count + i);
    }
    world.cache.set_age(age + 1);
}

void FairyScheduler::bind(State& world, const Nature& nature) {
    world_ = &world;
    if (!step_token_ || world.stepped_by != step_token_) {
        world.stepped_by = step_token_ = std::make_shared<char>();
        region_.clear();
    }
    if (nature == nature_) return;
    const Status valid = nature.shoal_validate();
    SHOAL_REQUIRE(valid, "Nature::", valid ? "" : valid.error().message);
    nature_ = nature;
    rates_ = FixedPointRates(nature);
    wake();
}

void FairyScheduler::take_turn(int number) {
    const BuiltinFairy& builtin = builtin_fairies[number];
    const std::uint64_t age = world_->cache.age();
    if (builtin.rule == NatureRule::sun) {
        const int warmth = warmth_at(nature_, age);
        if (std::exchange(rates_.warmth, warmth) != warmth) region_.wake(sun_fairy);
    }
    const auto is_awake = [&](const SimulatedChunk& chunk) { return (chunk.any_awake >> number & 1) != 0; };
    if (std::ranges::none_of(region_.chunks(), is_awake)) return;

    const Activity activity(world_->jobs.timeline(), builtin.name);
    if (!builtin.rule) return level(number);
    const Turn turn{rates_, age / (nature_.*builtin.every), salt_of(world_->store->header().seed, builtin.name, age),
                    builtin.side};
    run({number, builtin.visits, builtin.reach, builtin.changes, planes_of(builtin.reads)},
        [&, rule = *builtin.rule](const Stencil& stencil, SectionPatch& patch) {
            return apply_rule(simd_, rule, turn, stencil, patch);
        });
}

void FairyScheduler::take_added_turn(int number) {
    const Activity activity(world_->jobs.timeline(), "fairies.added");
    const Fairy& fairy = added_[number - builtin_count];
    const ChunkStore& store = *world_->store;
    const std::uint64_t age = world_->cache.age();
    const int passes = fairy.gives ? 8 : 1;
    for (int side = 0; side < passes; ++side) {
        // A section sleeps only if no pass has changed it or its neighbours, and one that wakes joins in at once.
        Pass pass{number, fairy.visits, ivec2(fairy.gives ? 2 : 1)};
        if (side > 0) pass.selects |= in_this_turn;
        pass.clears = (side == 0 ? pass.clears : 0) | in_this_turn;
        pass.marks = side + 1 < passes ? in_this_turn : 0;
        const std::uint64_t salt = salt_of(store.header().seed, fairy.name, age) + side;
        run(pass, [&](const Stencil& stencil, SectionPatch& patch) {
            return UserRuleRunner{fairy, PaddedSection(stencil), stencil.corner, store.grid(), store.kinds(), age, salt}
                .apply(HexGrid::sides[side], stencil.section(Stencil::middle, 0), patch);
        });
    }
}

void FairyScheduler::level(int number) {
    const Pass search{number, {}, ivec2(0)};
    leveller_.decide(world_->jobs, region_, search.selects, nature_.levelling, simd_);
    put_to_sleep(search);
    for (SimulatedChunk& chunk : region_.chunks()) {
        for (int section = 0; section < section_count; ++section) {
            const FairySet mark = leveller_.has_edits(chunk.first_slot + section) ? in_this_turn : 0;
            chunk.awake[section] = (chunk.awake[section] & ~in_this_turn) | mark;
            chunk.any_awake |= mark;
        }
    }
    run({.fairy = number, .visits = KindSet::all(), .reach = ivec2(0), .selects = in_this_turn},
        [&](const Stencil& stencil, SectionPatch& patch) {
            leveller_.apply(stencil, patch);
            return false;
        });
}

void FairyScheduler::run(const Pass& pass, Rule rule) {
    // Small worlds share their thread's buffers, which therefore stay in the processor's cache. A pass takes them away
    // while it runs, since a thread that waits for jobs may step another world meanwhile.
    constexpr std::size_t most_shared = 64;
    auto& shared_buffers = detail::per_thread<std::vector<BackBuffer>>([] {});
    std::vector<BackBuffer> buffers = std::move(own_buffers_.empty() ? shared_buffers : own_buffers_);

    const std::span<BackBuffer> planned = plan(pass, buffers);
    in_batches(planned, [&](std::span<BackBuffer> batch) { write(batch, pass, rule); });
    // Sections go to sleep only now, so that a rule that throws leaves all as it was.
    put_to_sleep(pass);
    commit(planned, pass);

    std::vector<BackBuffer>& home = buffers.size() > most_shared ? own_buffers_ : shared_buffers;
    home = std::move(buffers);
}

std::span<FairyScheduler::BackBuffer> FairyScheduler::plan(const Pass& pass, std::vector<BackBuffer>& buffers) {
    std::size_t planned = 0;
    for (SimulatedChunk& chunk : region_.chunks()) {
        for (unsigned left = chunk.sections_awake_for(pass.selects); left != 0; left &= left - 1) {
            const int section = std::countr_zero(left);
            if ((chunk.summaries[section].kinds.bits & pass.changes.bits) == 0) continue;
            const KindSet kinds = kinds_near(chunk, section, pass.reach);
            if ((kinds.bits & pass.visits.bits) == 0) continue;
            if (planned == buffers.size()) buffers.emplace_back();
            BackBuffer& buffer = buffers[planned++];
            buffer.chunk = &chunk;
            buffer.number = section;
            buffer.kinds_near = kinds;
        }
    }
    work_[pass.fairy].visited += planned;
    return std::span(buffers).first(planned);
}

void FairyScheduler::in_batches(std::span<BackBuffer> buffers, FunctionRef<void(std::span<BackBuffer>)> work) const {
    // A section takes about a microsecond, and those of one chunk share what they read.
    constexpr std::size_t least = 8;
    if (buffers.size() <= least) return work(buffers);
    const std::size_t batch =
        std::clamp<std::size_t>(buffers.size() / 4 / world_->jobs.thread_count(), least, section_count);
    world_->jobs.parallel_for(buffers.size(), batch,
                              [&](std::size_t begin, std::size_t end) { work(buffers.subspan(begin, end - begin)); });
}

void FairyScheduler::write(std::span<BackBuffer> buffers, const Pass& pass, Rule rule) const {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        BackBuffer& buffer = buffers[i];
        const SimulatedChunk& chunk = *buffer.chunk;
        Stencil stencil{.chunk = chunk,
                        .number = buffer.number,
                        .corner = ivec3(chunk.place.x, buffer.number, chunk.place.y) * Section::side,
                        .rule_reach = pass.reach,
                        .rule_reads = pass.reads,
                        .kinds_near = buffer.kinds_near,
                        .kinds_under = chunk.summary_of(buffer.number - 1).kinds};
        // Going up a chunk, the first to need a section is the visit to the one under it, if the rule reads upwards.
        const BackBuffer& next = buffers[std::min(i + 1, buffers.size() - 1)];
        const int highest = std::min(next.number + (next.chunk == &chunk ? pass.reach.y : 0), section_count - 1);
        const std::uint8_t* const upcoming = next.chunk->resident->sections[highest].bytes();
        for (int plane = 0; plane < Section::planes; ++plane) {
            // A plane that is not read is given the patch's address, which saves the rule's loop a branch.
            const bool is_read = upcoming && (pass.reads >> plane & 1) != 0;
            stencil.upcoming[plane] =
                is_read ? upcoming + std::ptrdiff_t{plane} * Section::volume : buffer.patch->bytes;
        }

        buffer.stays_awake = rule(stencil, *buffer.patch);
        buffer.diff = compare(simd_, buffer.section(), *buffer.patch);
        buffer.patch->planes = planes_of(buffer.diff.bits);
    }
}

void FairyScheduler::commit(std::span<BackBuffer> buffers, const Pass& pass) {
    for (const BackBuffer& buffer : buffers) {
        if (buffer.diff.bits != 0) world_->revisions.before_change(buffer.id());
    }
    in_batches(buffers, [&](std::span<BackBuffer> batch) {
        for (const BackBuffer& buffer : batch) {
            if (buffer.diff.bits != 0) apply(simd_, *buffer.patch, buffer.section());
            if ((buffer.diff.bits & kind_bits) != 0)
                buffer.chunk->summaries[buffer.number] = summarize(simd_, buffer.section());
        }
    });
    for (const BackBuffer& buffer : buffers) {
        if (buffer.stays_awake) region_.wake(*buffer.chunk, buffer.number, {}, FairySet{1} << pass.fairy);
        if (buffer.diff.bits == 0) continue;
        world_->cache.note_change(buffer.id(), buffer.diff);
        region_.wake(*buffer.chunk, buffer.number, buffer.diff, readers_of(buffer.diff.bits));
        ++work_[pass.fairy].changed;
    }
}

void FairyScheduler::put_to_sleep(const Pass& pass) {
    for (SimulatedChunk& chunk : region_.chunks()) {
        if ((chunk.any_awake & pass.selects) == 0) continue;
        for (FairySet& awake : chunk.awake)
            awake = (awake & ~pass.clears) | ((awake & pass.selects) != 0 ? pass.marks : 0);
        chunk.any_awake = (chunk.any_awake & ~pass.clears) | pass.marks;
    }
}

FairyStats FairyScheduler::stats() const {
    FairyStats stats;
    FairySet at_work = 0;
    for (int i = 0; i < std::ssize(work_); ++i) {
        at_work |= FairySet{i >= builtin_count || nature_.*builtin_fairies[i].every > 0} << i;
        if (i == 0 || i >= builtin_count || stats.fairies.back().name != work_[i].name)
            stats.fairies.push_back({work_[i].name});
        stats.fairies.back().visited += work_[i].visited;
        stats.fairies.back().changed += work_[i].changed;
    }
    for (const SimulatedChunk& chunk : region_.chunks()) {
        stats.chunks.push_back(chunk.place);
        stats.awake += std::ranges::count_if(chunk.awake, [&](FairySet awake) { return (awake & at_work) != 0; });
    }
    return stats;
}

}  // namespace detail::hex

Fairies::Fairies() : scheduler_(std::make_unique<detail::hex::FairyScheduler>()) {}
Fairies::Fairies(Fairies&& other) noexcept = default;
Fairies& Fairies::operator=(Fairies&& other) noexcept = default;
Fairies::~Fairies() = default;

void Fairies::add(Fairy fairy) { scheduler_->add(std::move(fairy)); }
void Fairies::wake() { scheduler_->wake(); }
FairyStats Fairies::stats() const { return scheduler_->stats(); }

void Fairies::step(HexWorld& world, std::span<const Viewpoint> viewpoints, const Nature& nature, SimdTarget simd) {
    const DefaultFloatMode float_mode;
    scheduler_->step(detail::hex::State::of(world), viewpoints, nature, simd);
}

}  // namespace shoal
