//! Why a page cannot be shown, as a page.

use askama::Template;
use axum::{
    http::StatusCode,
    response::{Html, IntoResponse, Response},
};
use hookgate_database::Error;

use crate::pages::Layout;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("The address may be mistyped.")]
    NoSuchPage,
    #[error("The parameter “{0}” is not valid: {1}.")]
    Parameter(&'static str, String),
    #[error("Other pages are still being made. Try again in a moment.")]
    Busy,
    #[error("The cause: {0}.")]
    Database(#[from] Error),
    #[error("A newer Hookgate may have written it: {0}.")]
    Stored(#[from] serde_json::Error),
    #[error("The cause: {0}.")]
    Writing(#[from] anyhow::Error),
}

#[derive(Template)]
#[template(path = "failure.html")]
struct Page {
    layout: Layout,
    message: String,
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut message = self.to_string();
        let (status, title) = match self {
            Self::NoSuchPage => (StatusCode::NOT_FOUND, "There is no such page"),
            Self::Parameter(..) => (StatusCode::BAD_REQUEST, "This address cannot be read"),
            Self::Busy => (StatusCode::SERVICE_UNAVAILABLE, "The console is busy"),
            Self::Database(Error::NeedsMigration) => {
                message = "Workers create them as they start. If their user may not, run “hookgate migrate”.".into();
                (StatusCode::SERVICE_UNAVAILABLE, "The database has no tables yet")
            }
            Self::Database(_) => (StatusCode::SERVICE_UNAVAILABLE, "The database cannot be read"),
            Self::Stored(_) => (StatusCode::INTERNAL_SERVER_ERROR, "What is stored cannot be read"),
            Self::Writing(_) => (StatusCode::INTERNAL_SERVER_ERROR, "The page cannot be written"),
        };
        let page = Page { layout: Layout::bare(title), message };
        (status, Html(page.render().unwrap_or(page.message))).into_response()
    }
}
