#include "weir/status/status_server.h"

#include <httplib.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "io/net/socket.h"
#include "io/text/ascii.h"
#include "status/address.h"
#include "status/views.h"

namespace weir {
namespace {

/// cpp-httplib has the whole process ignore SIGPIPE, which is not a library's to decide.
std::unique_ptr<httplib::Server> makeServer() {
  struct sigaction before{};
  sigaction(SIGPIPE, nullptr, &before);
  auto server = std::make_unique<httplib::Server>();
  sigaction(SIGPIPE, &before, nullptr);
  // Its default would let two jobs share a port.
  server->set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
  });
  server->new_task_queue = [] { return new httplib::ThreadPool(4); };
  server->set_keep_alive_max_count(1)
      .set_keep_alive_timeout(1)
      .set_read_timeout(1)
      .set_write_timeout(1);
  server->set_default_headers(
      {{"Cache-Control", "no-store"},
       {"X-Content-Type-Options", "nosniff"},
       {"Content-Security-Policy",
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
        "connect-src 'self'; img-src data:"}});
  return server;
}

/// `host` is in digits.
bool isLoopback(std::string_view host) {
  return host == "::1" || (host.starts_with("127.") &&
                           host.find_first_not_of("0123456789.") == std::string_view::npos);
}

/// Any web site can have a name of its own lead to loopback, and so have a browser read from there.
/// `own` is the name at which the server was told to listen.
bool namesLoopback(std::string_view header, std::string_view own) {
  const char end = consume(header, "[") ? ']' : ':';
  std::string_view host = header.substr(0, header.find(end));
  if (host.ends_with('.')) host.remove_suffix(1);
  return header.empty() || isLoopback(host) || equalIgnoringCase(host, "localhost") ||
         equalIgnoringCase(host, own);
}

void answer(const Graph& graph, const std::string& jobName, const std::string& path,
            httplib::Response& response) {
  if (path == "/") {
    response.set_content(status::page, "text/html; charset=utf-8");
  } else if (path == "/status.json") {
    response.set_content(status::jsonText(graph.status(), jobName), "application/json");
  } else if (path == "/metrics") {
    response.set_content(status::prometheusText(graph.status()),
                         "text/plain; version=0.0.4; charset=utf-8");
  } else if (path == "/healthz") {
    const std::string faults = status::faultsOf(graph.status());
    response.status = faults.empty() ? 200 : 503;
    response.set_content(faults.empty() ? "ok\n" : faults, "text/plain; charset=utf-8");
  } else {
    response.status = 404;
  }
}

status::Address addressIn(const std::string& text) {
  try {
    return status::Address(text);
  } catch (const UsageError& rule) {
    throw UsageError(std::string("the status server needs ") + rule.what() + ", not " +
                     excerpt(text));
  }
}

}  // namespace

struct StatusServer::Parts {
  std::unique_ptr<httplib::Server> server = makeServer();
  std::thread thread;
};

StatusServer::StatusServer(const Graph& graph, const std::string& address,
                           const std::string& jobName)
    : parts_(std::make_unique<Parts>()) {
  auto [host, port] = addressIn(address);
  httplib::Server& server = *parts_->server;
  const bool local = std::ranges::all_of(detail::resolve(host, "0", SOCK_STREAM), isLoopback,
                                         &detail::SocketAddress::host);
  server.set_pre_routing_handler([&graph, jobName, local, own = host](
                                     const httplib::Request& request, httplib::Response& response) {
    response.status = 200;
    if (request.method != "GET" && request.method != "HEAD") {
      response.status = 405;
    } else if (local && !namesLoopback(request.get_header_value("Host"), own)) {
      response.status = 403;
      response.set_content("on loopback, ask for localhost or 127.0.0.1\n", "text/plain");
    } else {
      answer(graph, jobName, request.path, response);
    }
    return httplib::Server::HandlerResponse::Handled;
  });

  const bool bound =
      port == 0 ? (port = server.bind_to_any_port(host)) > 0 : server.bind_to_port(host, port);
  const std::string cause = std::generic_category().message(errno);
  if (!bound) throw IoError("cannot listen at " + address + ": " + cause);
  url_ = "http://" + detail::socketName(host, std::to_string(port)) + '/';

  parts_->thread = std::thread([&server] {
    sigset_t brokenPipe;
    sigemptyset(&brokenPipe);
    sigaddset(&brokenPipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &brokenPipe, nullptr);
    server.listen_after_bind();
  });
  // Before then, a stop would go unheard.
  while (!server.is_running()) std::this_thread::yield();
}

StatusServer::~StatusServer() {
  parts_->server->stop();
  parts_->thread.join();
}

}  // namespace weir
