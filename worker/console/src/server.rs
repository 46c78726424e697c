//! The console's routes, and what they share.

use std::{io, sync::Arc};

use axum::{Router, http::header::CONTENT_TYPE, middleware, routing::get};
use hookgate_database::{Address, Database};
use parking_lot::Mutex;
use tokio::net::TcpListener;

use crate::{export, failure::Failure, guard, pages, plot, queue};

/// What the console shows, and to whom.
pub struct Options {
    /// Where the database is. It is asked for each page, so that a new password needs no restart.
    pub database: Box<dyn Fn() -> anyhow::Result<Address> + Send + Sync>,
    /// Only this HookEndpoint's rows are shown, if one is given as `namespace/name`.
    pub endpoint: Option<String>,
    /// The names that requests may carry in `Host`, besides those of the loopback interface.
    pub hosts: Vec<String>,
}

pub(crate) struct Console {
    pub(crate) options: Options,
    /// A pool of its own, so that a slow page never holds a connection that a verdict needs.
    pool: Mutex<Option<(Address, Database)>>,
}

impl Console {
    pub(crate) fn database(&self) -> Result<Database, Failure> {
        let address =
            (self.options.database)().map_err(|error| hookgate_database::Error::Other(format!("{error:#}")))?;
        let mut pool = self.pool.lock();
        if let Some((_, database)) = pool.as_ref().filter(|(known, _)| *known == address) {
            return Ok(database.clone());
        }
        let database = Database::open(&address)?;
        *pool = Some((address, database.clone()));
        Ok(database)
    }
}

/// Answers requests until it is dropped. It has no sign-in, so the listener must be on a loopback address.
pub async fn serve(listener: TcpListener, options: Options) -> io::Result<()> {
    let console = Arc::new(Console { options, pool: Mutex::default() });
    let asset = |kind: &'static str, text: String| get(move || async move { ([(CONTENT_TYPE, kind)], text) });
    let routes = Router::new()
        .route("/", get(pages::overview::show))
        .route("/rules", get(pages::rule::show))
        .route("/findings.csv", get(export::findings))
        .route("/releases.csv", get(export::releases))
        .route("/people.csv", get(export::people))
        // Only the routes above wait for each other.
        .route_layer(middleware::from_fn_with_state(queue::Queue::default(), queue::wait))
        .route("/latest", get(pages::overview::latest))
        .route("/findings", get(pages::findings::show))
        .route("/denial", get(pages::denial::show))
        .route("/releases", get(pages::releases::show))
        .route("/people", get(pages::person::show))
        .route("/policy", get(pages::policy::show))
        .route("/policy.json", get(pages::policy::download))
        .route("/console.css", asset("text/css", [plot::STYLE, include_str!("../assets/console.css")].concat()))
        .route("/console.js", asset("text/javascript", include_str!("../assets/console.js").into()))
        .route("/icon.svg", asset("image/svg+xml", include_str!("../assets/icon.svg").into()))
        .route("/livez", get(async || "ok\n"))
        .fallback(async || Failure::NoSuchPage)
        .layer(middleware::from_fn_with_state(console.clone(), guard::check))
        .with_state(console);
    axum::serve(listener, routes).await
}
