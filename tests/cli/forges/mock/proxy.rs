//! A proxy for a real forge that injects a fault into one request.

use serde_json::Value;

use super::server::{Fault, Request, Response, Server};
use super::state::MockForgeState;

pub struct FaultProxy(Server);

impl FaultProxy {
    pub fn start(upstream: &str, fault: Option<(usize, Fault)>) -> Self {
        let upstream = upstream.to_owned();
        let server = Server::start(Default::default(), move |_: &mut MockForgeState, request: &Request| {
            forward_request(&upstream, request)
        });
        server.forge_state.lock().unwrap().fault = fault;
        Self(server)
    }

    pub fn origin(&self) -> String {
        self.0.forge_state.lock().unwrap().origin.clone()
    }

    pub fn requests(&self) -> Vec<String> {
        self.0.forge_state.lock().unwrap().requests.clone()
    }
}

fn forward_request(upstream: &str, request: &Request) -> Response {
    let exchange = async {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let url = request.url.as_str().replacen("http://localhost", upstream, 1);
        let builder = client.request(request.method.parse().unwrap(), url);
        let builder = if request.body.is_null() { builder } else { builder.json(&request.body) };
        let response = builder.header("authorization", &request.headers["authorization"]).send().await.unwrap();
        Response {
            status: response.status().as_u16(),
            headers: Vec::new(),
            body: Value::String(response.text().await.unwrap()),
        }
    };
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(exchange)
}
