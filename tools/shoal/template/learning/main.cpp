#include "game.hpp"

int main(int argc, char** argv) { return shoal::run_game(argc, argv, make_game()); }
