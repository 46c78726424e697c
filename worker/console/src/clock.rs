//! Times in the reader's zone, and the days that a page covers.

use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date, tz::TimeZone};

pub(crate) const MAX_DAYS: i64 = 366;

pub(crate) struct Clock {
    pub(crate) now: Timestamp,
    pub(crate) zone: TimeZone,
}

impl Clock {
    pub(crate) fn zone_name(&self) -> &str {
        self.zone.iana_name().unwrap_or("UTC")
    }

    pub(crate) fn date(&self, time: Timestamp) -> Date {
        self.zone.to_datetime(time).date()
    }

    pub(crate) fn format(&self, time: Timestamp, format: &str) -> String {
        time.to_zoned(self.zone.clone()).strftime(format).to_string()
    }

    /// To the minute. The year is left out of a recent time.
    pub(crate) fn short(&self, time: Timestamp) -> String {
        let is_recent = self.now.duration_since(time).abs() < SignedDuration::from_hours(24 * 180);
        self.format(time, if is_recent { "%b %-d, %H:%M" } else { "%b %-d %Y, %H:%M" })
    }
}

/// Whole days, of which the last may be today.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Period {
    pub(crate) days: i64,
    pub(crate) last_day: Date,
    pub(crate) since: Timestamp,
    pub(crate) until: Timestamp,
}

impl Period {
    pub(crate) fn ending(last_day: Date, days: i64, zone: &TimeZone) -> Result<Self, jiff::Error> {
        let midnight =
            |days: i64| Ok::<_, jiff::Error>(last_day.checked_add(days.days())?.to_zoned(zone.clone())?.timestamp());
        Ok(Self { days, last_day, since: midnight(1 - days)?, until: midnight(1)? })
    }

    /// The same days of the week before, or as many weeks before as it takes. It is cut where `now` cuts this period.
    pub(crate) fn earlier(self, now: Timestamp) -> [Timestamp; 2] {
        let back = SignedDuration::from_hours(24 * 7 * self.weeks());
        [self.since, self.until.min(now)].map(|time| time.checked_sub(back).unwrap_or(Timestamp::MIN))
    }

    pub(crate) fn weeks(self) -> i64 {
        (self.days + 6) / 7
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_local_and_are_compared_with_the_same_part_of_the_week_before() {
        let at = |time: &str| time.parse::<Timestamp>().unwrap();
        let period = Period::ending(jiff::civil::date(2027, 1, 8), 7, &TimeZone::get("Asia/Tokyo").unwrap()).unwrap();
        assert_eq!([period.since, period.until], [at("2027-01-01T15:00:00Z"), at("2027-01-08T15:00:00Z")]);
        assert_eq!(
            period.earlier(at("2027-01-08T03:00:00Z")),
            [at("2026-12-25T15:00:00Z"), at("2027-01-01T03:00:00Z")]
        );
    }
}
