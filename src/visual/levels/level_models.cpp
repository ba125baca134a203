#include "visual/levels/level_models.hpp"

namespace shoal::detail {

Result<LevelModels> LevelModels::take(LevelFile& level, std::string_view file) {
    LevelModels taken;
    taken.prefix_ = concat({file, "#"});
    Assets made;
    for (LevelFile::NamedModel& each : level.models) {
        const std::string name = taken.prefix_ + each.name;
        if (const Status valid = each.model.validate(); !valid)
            return Error{concat({"the model '", name, "' cannot be drawn: ", valid.error().message})};
        made.add(name, std::move(each.model));
        taken.models_.emplace_back(name, *AssetsAccess::model(made, name));
    }
    return taken;
}

void LevelModels::add_missing(Assets& assets) const {
    for (const auto& [name, model] : models_) {
        if (!AssetsAccess::try_model(assets, name)) AssetsAccess::set_model(assets, name, model);
    }
}

void LevelModels::replace(Assets& assets) const {
    for (const std::string_view name : assets.model_names(prefix_)) AssetsAccess::set_model(assets, name, nullptr);
    add_missing(assets);
}

}  // namespace shoal::detail
