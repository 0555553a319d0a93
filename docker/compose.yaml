# Neo4j and learngraph's service. See docs/running.md.
name: learngraph

x-learngraph: &learngraph
  build: { context: .., dockerfile: docker/Dockerfile }
  image: learngraph
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    neo4j: { condition: service_healthy }
  environment:
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to at least 8 characters, with no slash}
    LEARNGRAPH_TOKEN: ${LEARNGRAPH_TOKEN:?Set LEARNGRAPH_TOKEN to a long random text}
    LEARNGRAPH_KEY: ${LEARNGRAPH_KEY:-} # needed only for addresses in ids, and for `forget`

services:
  neo4j:
    image: neo4j:5.26-community # it drops root as it starts
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to at least 8 characters, with no slash}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:;
        connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 10s
      start_period: 2m
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - data:/data

  learngraph:
    <<: *learngraph
    restart: unless-stopped
    command: [serve, --host, 0.0.0.0] # inside its container: the port below is on loopback
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import os, urllib.request as web;
          headers = {"Authorization": "Bearer " + os.environ["LEARNGRAPH_TOKEN"]};
          web.urlopen(web.Request("http://127.0.0.1:8000/api/health", headers=headers))
      interval: 30s
      start_period: 30s
    ports:
      - 127.0.0.1:8000:8000

  embed-gpu:
    <<: *learngraph
    profiles: [gpu]
    command: [embed, --device, cuda]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

volumes:
  data:
