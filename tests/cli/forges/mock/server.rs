//! A minimal HTTP server with fault injection. Mock libraries cannot drop a connection.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::state::{ACCOUNTS, MockForgeState, format_token};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    ServerError,
    /// The request takes effect, and the response is a 502.
    BadGatewayAfterWrite,
    RateLimit,
    DisconnectBeforeWrite,
    DisconnectAfterWrite,
    /// This request and all later ones fail permanently, as if the job were killed.
    PermanentFailure,
}

#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub url: reqwest::Url,
    /// The decoded path segments.
    pub path: Vec<String>,
    pub headers: HashMap<String, String>,
    pub body: Value,
    /// The account that the request's token belongs to.
    pub account: Option<&'static str>,
}

pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    /// A string is sent verbatim, anything else as JSON.
    pub body: Value,
}

pub fn build_response(status: u16, body: Value) -> Response {
    Response { status, headers: Vec::new(), body }
}

pub fn build_error_response(status: u16, message: &str) -> Response {
    build_response(status, json!({ "message": message, "documentation_url": "" }))
}

impl Request {
    pub fn get_query_param(&self, name: &str) -> Option<String> {
        self.url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    pub fn get_body_field(&self, field: &str) -> &str {
        self.body[field].as_str().unwrap_or_default()
    }

    /// Returns the requested page of `items`, with the header from `build_next_header` if more remain.
    pub fn paginate(
        &self,
        items: impl IntoIterator<Item = Value>,
        build_next_header: fn(usize) -> (&'static str, String),
    ) -> Response {
        let get_number =
            |name, default| self.get_query_param(name).map_or(default, |value| value.parse::<usize>().unwrap());
        let size = get_number("per_page", 20).min(100);
        let page = get_number("page", 1);
        let mut items = items.into_iter().skip(size * (page - 1));
        let body = items.by_ref().take(size).collect();
        Response { status: 200, headers: items.next().map(|_| build_next_header(page + 1)).into_iter().collect(), body }
    }
}

pub struct Server {
    pub forge_state: Arc<Mutex<MockForgeState>>,
    address: SocketAddr,
}

impl Server {
    pub fn start(
        repository: PathBuf,
        handler: impl Fn(&mut MockForgeState, &Request) -> Response + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let forge_state = Arc::new(Mutex::new(MockForgeState::new(format!("http://{address}"), repository)));
        let shared = Arc::downgrade(&forge_state);
        std::thread::spawn(move || {
            for (mut stream, forge_state) in
                listener.incoming().flatten().map_while(|stream| Some((stream, shared.upgrade()?)))
            {
                let Some(request) = read_request(&stream) else { continue };
                let response = serve_request(&mut forge_state.lock().unwrap(), &request, &handler);
                response.into_iter().for_each(|response| write_response(&mut stream, &response));
            }
        });
        Self { forge_state, address }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.forge_state = Arc::default();
        let _ = TcpStream::connect(self.address);
    }
}

fn serve_request(
    forge_state: &mut MockForgeState,
    request: &Request,
    handler: impl Fn(&mut MockForgeState, &Request) -> Response,
) -> Option<Response> {
    let endpoint = if request.get_body_field("query").starts_with("query") {
        "QUERY".to_owned()
    } else {
        format!("{} {}", request.method, request.path.join("/"))
    };
    let request_index = forge_state.requests.len();
    forge_state.requests.push(endpoint.clone());
    let applies = |(fault_index, fault): &(usize, Fault)| {
        *fault_index == request_index || *fault_index < request_index && *fault == Fault::PermanentFailure
    };
    match forge_state.fault.filter(applies).map(|(_, fault)| fault) {
        Some(Fault::ServerError) => Some(build_error_response(500, "Server Error")),
        Some(Fault::RateLimit) => Some(Response {
            headers: vec![("retry-after", "0".into())],
            ..build_error_response(403, "secondary rate limit")
        }),
        Some(Fault::DisconnectBeforeWrite) => None,
        Some(Fault::BadGatewayAfterWrite) => {
            Some(handler(forge_state, request)).map(|_| build_error_response(502, "Bad Gateway"))
        }
        Some(Fault::DisconnectAfterWrite) => {
            handler(forge_state, request);
            None
        }
        Some(Fault::PermanentFailure) => Some(build_error_response(401, "Bad credentials")),
        None if forge_state.forbidden.iter().any(|part| endpoint.contains(part)) => {
            Some(build_error_response(403, "Resource not accessible"))
        }
        None if forge_state.not_found.iter().any(|part| endpoint.contains(part)) => {
            Some(build_error_response(404, "Not Found"))
        }
        None => Some(handler(forge_state, request)),
    }
}

fn read_request(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let lines: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let (method, target) = lines.first()?.rsplit_once(' ')?.0.split_once(' ')?;
    let parse_header =
        |line: &String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<_, _> = lines.iter().filter_map(parse_header).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    let url = reqwest::Url::parse(&format!("http://localhost{target}")).ok()?;
    let decode_segment = |part| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
    let path = url.path_segments()?.map(decode_segment).collect();
    let bearer = headers.get("authorization").and_then(|value| value.strip_prefix("Bearer "));
    let token = bearer.or(headers.get("private-token").map(String::as_str));
    let account = ACCOUNTS.into_iter().find(|account| token == Some(&format_token(account)));
    Some(Request {
        method: method.into(),
        url,
        path,
        headers,
        body: serde_json::from_slice(&body).unwrap_or_default(),
        account,
    })
}

fn write_response(stream: &mut TcpStream, Response { status, headers, body }: &Response) {
    let body = match body {
        Value::Null => String::new(),
        Value::String(raw) => raw.clone(),
        json => json.to_string(),
    };
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {}\r\n{headers}", body.len());
    let _ = stream.write_all(format!("{head}\r\n{body}").as_bytes());
}
