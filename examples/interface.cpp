// A HUD, a name over an entity, and a shop that works by mouse, keys and gamepad. Tab or Y opens the shop.
// `example_interface check` tests it with no display.

#include <shoal/menus.hpp>
#include <shoal/runner.hpp>

using namespace shoal;

struct Purse {
    int coins = 30;
    int potions = 0;
};
SHOAL_REFLECT(Purse, coins, potions);

/// The simulation's input.
struct Order {
    int potions = 0;
};
SHOAL_REFLECT(Order, potions);

/// Singleton: the state of the shop's screen, which is no part of the simulation.
struct Shop {
    static constexpr bool shoal_transient = true;

    bool is_open = false;
    float amount = 1;
    Order order;
};

void trade(const Order& order, Purse& purse) {
    const int bought = std::clamp(order.potions, 0, purse.coins / 5);
    purse = {purse.coins - 5 * bought, purse.potions + bought};
}

void show_shop(const Purse& purse, const Input& input, Shop& shop, Ui& ui) {
    shop.is_open = shop.is_open || input.frame("shop").pressed();
    if (!shop.is_open) return;
    ui.screen("shop", [&] {
        ui.heading("Potions");
        ui.slider("How many", shop.amount, 1, 6, 1);
        ui.enabled_if(5 * shop.amount <= static_cast<float>(purse.coins), [&] {
            if (ui.button("Buy")) shop.order.potions += static_cast<int>(shop.amount);
        });
        if (ui.button("Leave") || ui.wants_back()) shop.is_open = false;
    });
}

void show_hud(const Purse& purse, Query<With<Position>> keepers, Ui& ui) {
    ui.panel({.at = {1, 1}}, {.padding = 12, .color = ui.theme.panel}, [&] {
        ui.label(std::to_string(purse.potions) + " potions");
        ui.bar(static_cast<float>(purse.coins) / 30, {200, 12});
    });
    keepers.each(
        [&](Entity keeper) { ui.follow(keeper, {.offset = {0, 1.2F, 0}}, {}, [&] { ui.label("Shopkeeper"); }); });
}

void build(App& app) {
    World& world = app.world();
    world.set_singleton(Purse());
    world.set_singleton(Shop());
    world.spawn(Look{.model = "capsule"}, Position{}, LocalToWorld{});
    world.singleton<Input>().bind("shop", {"tab", "pad y"}).require();
    app.add_input<Order>([](World& now) { return std::exchange(now.singleton<Shop>().order, {}); });
    app.add_system("trade", trade);
}

void add_menus(App& app) {
    app.add_plugin(MenuPlugin{{.game = "shop", .title = "The Shop", .controls = {{"Open the shop", "shop"}}}});
    auto& menus = app.world().singleton<Menus>();
    menus.pages["credits"].body = [&menus](App& /*app*/, Ui& ui) {
        ui.label("Made with Shoal");
        if (ui.button("Back")) menus.back();
    };
    menus.pages["pause"].body = [&menus, usual = menus.pages["pause"].body](App& same, Ui& ui) {
        usual(same, ui);
        if (ui.button("Credits")) menus.open("credits");
    };
}

void view(App& app) {
    app.add_plugin(UiPlugin{});
    app.add_system("show_hud", show_hud).in(groups::presentation);
    app.add_system("show_shop", show_shop).in(groups::presentation);
    add_menus(app);
}

int check(const Game& game) {
    const char* const flags[] = {"shop", "--headless", "--screenshot", "shop.png"};
    GameLoop loop(4, flags, game);
    App& app = *loop.app();
    const auto settle = [&] {
        for (int frame = 0; frame < 3; ++frame) app.frame(1.0 / 60);
    };
    app.world().singleton<Input>().feed("tab", 1);
    settle();
    app.world().singleton<Ui>().press("Buy").require();
    settle();
    return app.world().singleton<Purse>().potions == 1 ? 0 : 1;
}

int main(int argc, char** argv) {
    const Game game{.name = "shop", .build = build, .view = view};
    return argc == 2 && argv[1] == std::string_view("check") ? check(game) : run_game(argc, argv, game);
}
