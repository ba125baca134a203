#pragma once

#include <shoal/net/client.hpp>
#include <shoal/net/link.hpp>
#include <shoal/net/online_game.hpp>
#include <shoal/net/peers.hpp>
#include <shoal/net/prediction.hpp>
#include <shoal/net/protocol.hpp>
#include <shoal/net/rollback.hpp>
#include <shoal/net/secret.hpp>
#include <shoal/net/server.hpp>
#include <shoal/net/server_query.hpp>
#include <shoal/net/stats.hpp>
#include <shoal/net/websocket.hpp>
