"""Keys, the handshake, sealed datagrams and signatures."""
