#include "state.hpp"

namespace horde {

using shoal::Error;

Status Rules::shoal_validate() const {
    if (enemies < 0 || enemies > max_enemies) return Error{"enemies must be from 0 to " + std::to_string(max_enemies)};
    if (players < 1 || players > max_players) return Error{"players must be from 1 to " + std::to_string(max_players)};
    if (wave < 1 || wave > max_wave) return Error{"wave must be from 1 to " + std::to_string(max_wave)};
    return {};
}

Status Intent::shoal_validate() const {
    if (pick > 3) return Error{"pick must be from 0 to 3"};
    if (glm::length(move) <= 2 && glm::length(aim) <= 2) return {};
    return Error{"move and aim must each be no longer than 2"};
}

Status Player::shoal_validate() const {
    if (seat >= max_players) return Error{"seat must be under " + std::to_string(max_players)};
    if (weapon > Weapon::lance) return Error{"weapon must be rifle, shotgun, flamer or lance"};
    return {};
}

Status Enemy::shoal_validate() const {
    if (breed > Breed::warlord) return Error{"breed must be walker, runner, brute, bloater or warlord"};
    return {};
}

Status ItemKind::shoal_validate() const {
    if (item > Item::medkits) return Error{"item must be bullets, grenades or medkits"};
    return {};
}

}  // namespace horde
