shoal_module(net
    driver.cpp
    client/client_driver.cpp client/clock_sync.cpp client/connector.cpp client/interpolation.cpp
    client/message_inbox.cpp client/pair_replicas.cpp client/predictor.cpp client/replica_table.cpp
    client/error_smoothing.cpp client/misprediction.cpp client/predicted_world.cpp client/state_assembler.cpp
    client/replication_client.cpp client/server_query.cpp
    packets/handshake_codec.cpp packets/input_codec.cpp packets/message_codec.cpp packets/snapshot_codec.cpp
    protocol/compiled_protocol.cpp protocol/manifest.cpp protocol/row_access.cpp protocol/row_layout.cpp
    rollback/desync_report.cpp rollback/download.cpp rollback/frame_stream.cpp rollback/hash_vote.cpp
    rollback/input_frame.cpp rollback/pacer.cpp rollback/rollback_client.cpp rollback/rollback_codec.cpp
    rollback/rollback_connection.cpp rollback/rollback_server.cpp rollback/save_source.cpp rollback/setup.cpp
    rollback/timeline.cpp
    security/crypto.cpp security/sanitize_text.cpp security/secure_channel.cpp
    server/client_connection.cpp server/client_replicator.cpp server/input_queue.cpp server/lag_compensation.cpp
    server/message_outbox.cpp server/pending_connections.cpp server/replication_table.cpp server/replication_server.cpp
    server/predicted_set.cpp server/seated_client.cpp server/server_driver.cpp server/server_options.cpp
    transport/choice.cpp transport/enet_screening.cpp transport/enet_transport.cpp transport/ipv4.cpp
    transport/link_simulator.cpp transport/memory_transport.cpp transport/websocket.cpp)
shoal_platform_sources(net POSIX transport/websocket_native.cpp WINDOWS transport/websocket_native.cpp
                       WEB transport/websocket_browser.cpp)
if(EMSCRIPTEN)
    target_compile_options(shoal_net PRIVATE -Wno-dollar-in-identifier-extension)  # Inline JavaScript has $0.
endif()
