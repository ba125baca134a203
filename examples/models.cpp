// Reading a glTF model, keeping it baked, and posing it.

#include <shoal/assets.hpp>

#include <cstdio>

using namespace shoal;

namespace {

template <class Outcome>
int fail(const Outcome& outcome) {
    std::puts(outcome.error().message.c_str());
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return fail(Status(Error{"give a model and the name of one of its clips"}));
    const Result<Model> model = load_model(argv[1]);
    if (!model) return fail(model);
    const Result<std::size_t> clip = model->find_clip(argv[2]);
    if (!clip) return fail(clip);
    const Mesh halfway = model->pose(*clip, model->clips[*clip].duration() / 2);

    if (const Status saved = save_model(*model, "baked.model"); !saved) return fail(saved);
    const Result<Model> baked = load_model("baked.model");
    if (!baked) return fail(baked);

    std::printf("%zu frames; %g across at rest, and %g halfway\n", model->clips[*clip].times.size(),
                model->mesh.bounds().size(), halfway.bounds().size());
    return baked->pose(*clip, baked->clips[*clip].duration() / 2).bounds().high == halfway.bounds().high ? 0 : 1;
}
