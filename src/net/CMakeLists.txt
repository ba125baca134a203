shoal_module(net client.cpp clock.cpp contract.cpp datagrams.cpp dialer.cpp display.cpp feed.cpp guest.cpp handshake.cpp
             input_queue.cpp keys.cpp layout.cpp ledger.cpp line.cpp link.cpp lobby.cpp mail.cpp past.cpp plain_text.cpp
             predictor.cpp records.cpp replicas.cpp rows.cpp screening.cpp server.cpp server_options.cpp side.cpp
             socket.cpp values.cpp)
