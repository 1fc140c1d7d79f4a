//! The routes, and what keeps patients' data on this computer.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::rejection::{FormRejection, JsonRejection};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Form, Json, Router};
use serde_json::json;

use super::{Calculator, api, page};
use crate::{Error, Result};

/// The largest request body, in bytes.
const BODY_BYTES: usize = 1_000_000;
const POLICY: &str = "default-src 'none'; style-src 'self'; form-action 'self'; base-uri 'none'; \
                      frame-ancestors 'none'";
/// Sent with every response.
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

type Shared = State<Arc<Calculator>>;

impl Calculator {
    /// Serves the page and the API on 127.0.0.1 until the process ends. Port 0 picks a free one;
    /// `ready` gets the address once requests can be made.
    pub fn serve(self, port: u16, ready: impl FnOnce(SocketAddr)) -> Result<()> {
        let stylesheet = ([(header::CONTENT_TYPE, "text/css")], page::STYLE);
        let routes = Router::new()
            .route("/", get(empty_form).post(filled_form))
            .route("/style.css", get(stylesheet))
            .route("/api/predict", post(predict))
            .layer(DefaultBodyLimit::max(BODY_BYTES))
            .layer(middleware::from_fn(guard))
            .with_state(Arc::new(self));
        // These threads only move bytes.
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
            let listener = listener.map_err(|cause| Error::Port { port, cause })?;
            ready(listener.local_addr()?);
            Ok(axum::serve(listener, routes).await?)
        })
    }
}

/// Answers only to this computer's own names, so that a web page cannot reach the model by
/// pointing its domain at 127.0.0.1.
async fn guard(request: Request, next: Next) -> Response {
    let mut response = if request.headers().get(header::HOST).is_some_and(is_loopback) {
        next.run(request).await
    } else {
        let message = "the Host header is not a loopback address; use 127.0.0.1 or localhost";
        refuse(StatusCode::FORBIDDEN, message.into(), None)
    };
    let headers = HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}

fn is_loopback(host: &HeaderValue) -> bool {
    Authority::try_from(host.as_bytes()).is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

async fn empty_form(State(calculator): Shared) -> Html<String> {
    Html(page::render(&calculator.model, &[], None))
}

async fn filled_form(
    State(calculator): Shared,
    form: std::result::Result<Form<Vec<(String, String)>>, FormRejection>,
) -> Response {
    match form {
        Err(rejection) => reject(rejection.status(), rejection.body_text()),
        Ok(Form(fields)) => {
            aside(fields, move |fields| {
                let assessment = calculator.assess(fields);
                let status = assessment
                    .as_ref()
                    .map_or(StatusCode::UNPROCESSABLE_ENTITY, |_| StatusCode::OK);
                (status, Html(page::render(&calculator.model, fields, Some(&assessment))))
                    .into_response()
            })
            .await
        }
    }
}

async fn predict(
    State(calculator): Shared,
    body: std::result::Result<Json<api::Fields>, JsonRejection>,
) -> Response {
    match body {
        Err(rejection) => reject(rejection.status(), rejection.body_text()),
        Ok(Json(api::Fields(fields))) => {
            aside(fields, move |fields| match calculator.assess(fields) {
                Ok(assessment) => Json(api::answer(&calculator, assessment)).into_response(),
                Err(error) => {
                    refuse(StatusCode::UNPROCESSABLE_ENTITY, error.to_string(), error.field())
                }
            })
            .await
        }
    }
}

/// Works on a thread of its own, so that a slow explanation holds up no other request.
async fn aside(
    fields: Vec<(String, String)>,
    work: impl FnOnce(&[(&str, &str)]) -> Response + Send + 'static,
) -> Response {
    let task = tokio::task::spawn_blocking(move || {
        work(&fields.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
    });
    task.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

/// Refuses a body that could not be read.
fn reject(status: StatusCode, cause: String) -> Response {
    let too_large =
        || format!("the body is over the limit of {BODY_BYTES} bytes; send one patient");
    refuse(status, if status == StatusCode::PAYLOAD_TOO_LARGE { too_large() } else { cause }, None)
}

fn refuse(status: StatusCode, message: String, field: Option<&str>) -> Response {
    (status, Json(json!({ "error": message, "field": field }))).into_response()
}
