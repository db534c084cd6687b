# Servers that the agent starts, and their ports.

- id: server-in-foreground
  say: >-
    The server started, but it never ends, so the call ran out of time. Start it in the background, with the host's own
    option for that or as `nohup COMMAND > LOG 2>&1 &`, and use it from the next call.
  why: A server in the foreground holds the call until the host stops it.
  after:
    error: timeout
    output: '/\b(listening|running|serving|started|ready|local:).{0,40}(https?://(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::)|\bport \d)/i'
    test: only-serves
  examples:
    - { run: npm run dev, prints: "  Local:   http://localhost:5173/", hangs: true }
    - { run: cd api && node app.js, prints: Listening on port 3000, hangs: true }
    - { run: timeout 5 npm run dev, prints: "  Local:   http://localhost:5173/", hangs: true, acts: false }
    - { run: npm test, prints: Listening on port 3000, hangs: true, acts: false }
    - { run: cat dev.log -, prints: Listening on port 3000, hangs: true, acts: false }
    - { run: node app.js & sleep 600, prints: Listening on port 3000, hangs: true, acts: false }

- id: log-followed
  say: Following a log never ends, so the call ran out of time. Drop `-f`, and ask for the last lines instead.
  why: With `-f`, these wait for more until the host stops them.
  after:
    error: timeout
    output: /\[(tail|journalctl|docker|kubectl)\b.* timed out\]/
    command: [tail ... -f ..., journalctl ... -f ..., docker ... logs ... -f ..., kubectl ... logs ... -f ...]
    unless: [grep ..., docker compose -f ...]
  examples:
    - { run: tail -f dev.log, hangs: true }
    - { run: docker compose logs -f api, hangs: true }
    - { run: timeout 5 tail -f dev.log, hangs: true, acts: false }
    - { run: tail -f dev.log | grep -m1 ready, hangs: true, acts: false }

- id: server-not-ready
  say: >-
    Nothing listened on port <port> yet when `curl` ran. Let it wait for the server that this line starts: `curl --retry
    10 --retry-connrefused --retry-delay 1`. If that fails too, read the server's output.
  why: A server that is started with `&` needs time before it listens.
  after:
    output: '/^curl: \(7\) Failed to connect to (localhost|127\.0\.0\.1) port (?<port>\d+)/'
    line: '/[^&>|]&\s(.|\n)*\bcurl /'
    unless: curl ... --retry-connrefused ...
  examples:
    - run: npm start & curl -sS localhost:3000
      prints: "curl: (7) Failed to connect to localhost port 3000 after 0 ms: Couldn't connect to server"
      exit: 7
      says: "`3000`"
    - run: cd web && curl -sS localhost:3000/health
      prints: "curl: (7) Failed to connect to localhost port 3000 after 0 ms: Couldn't connect to server"
      exit: 7
      acts: false

- id: localhost-is-ipv6
  say: Port <port> is open, but not on `::1`, which is what `localhost` meant here. Connect to `127.0.0.1`.
  why: Some clients try only the first address of `localhost`, and many servers listen on IPv4 alone.
  after:
    output: ['/ECONNREFUSED ::1:(?<port>\d+)/', '/dial tcp \[::1\]:(?<port>\d+): connect: connection refused/']
    test: listens-now
  examples:
    - { run: node a.js, prints: "Error: connect ECONNREFUSED ::1:5432", if: { port: 5432 }, says: "`5432`" }
    - { run: node a.js, prints: "Error: connect ECONNREFUSED ::1:5432", if: { not: { port: 5432 } }, acts: false }

- id: port-taken
  say: >-
    Another process holds port <port>: perhaps this very server, started earlier by you or by the user. `lsof -nP
    -iTCP:PORT -sTCP:LISTEN` shows which. Use that one or another port, and stop it only if you started it.
  why: The usual reflex, to end whatever holds the port, can end the user's own server.
  after:
    output:
      - '/\blisten EADDRINUSE: address already in use \S*:(?<port>\d+)/'
      - '/\blisten tcp \S*:(?<port>\d+): bind: address already in use/'
      - '/Bind for \S*:(?<port>\d+) failed: port is already allocated/'
      - '/Error: Port (?<port>\d+) is already in use/'
      - '/Failed to start server\. Is port (?<port>\d+) in use/'
  examples:
    - { run: npm start, prints: "Error: listen EADDRINUSE: address already in use :::3000", says: "`3000`" }
    - { run: go run ., prints: "listen tcp :8080: bind: address already in use", says: "`8080`" }
    - { run: npm start, prints: "Port 5173 is in use, trying another one...\nError: no cart", acts: false }
