// Every page works without this. It adds local times, a shortcut, copying and a live overview.
'use strict';

function useLocalTime() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const cookie = `hookgate-zone=${zone}`;
  const isSet = () => document.cookie.split('; ').includes(cookie);
  if (isSet()) return;
  document.cookie = `${cookie}; path=/; max-age=31536000; samesite=lax`;
  const shown = document.documentElement.dataset.zone;
  if (isSet() && shown && shown !== zone) location.reload();
}

function focusSearchOnSlash(event) {
  if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target.matches('input, select')) return;
  event.preventDefault();
  document.getElementById('search').focus();
}

// The copy has what the form says, whether or not the page was updated since.
async function copy(button) {
  const text = document.getElementById(button.dataset.copies);
  const address = `?${new URLSearchParams(new FormData(button.form))}`;
  const fresh = (await fetchPage(address).catch(() => null))?.getElementById(text.id);
  if (fresh) text.textContent = fresh.textContent;
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = 'Copied';
  } catch {
    getSelection().selectAllChildren(text);
    button.textContent = 'Selected: copy it now';
  }
  setTimeout(() => (button.textContent = 'Copy'), 3000);
}

async function fetchPage(address) {
  return new DOMParser().parseFromString(await (await fetch(address)).text(), 'text/html');
}

// Asks each second for the latest reference. A slow database is asked less often, and nothing moves while it is in use.
async function keepLive(shownAt) {
  const live = document.getElementById('live');
  const isInUse = () => live.querySelector('table:hover, :focus') || !getSelection().isCollapsed;
  const started = Date.now();
  try {
    if (!document.hidden && !isInUse()) {
      const latest = await (await fetch(`/latest${location.search}`)).text();
      if (latest !== live.dataset.latest || started - shownAt > 30000) {
        const fresh = (await fetchPage(location.href)).getElementById('live');
        if (!fresh) throw new Error('the answer is no overview');
        live.replaceWith(fresh);
        shownAt = started;
      }
    }
  } catch {
    const notice = Object.assign(document.createElement('li'), { className: 'warning' });
    notice.textContent = 'This page is out of date: the console or its database does not answer.';
    live.querySelector('.notices').replaceChildren(notice);
    shownAt = 0;
  }
  setTimeout(keepLive, Math.max(1000, 10 * (Date.now() - started)), shownAt);
}

useLocalTime();
addEventListener('keydown', focusSearchOnSlash);
for (const button of document.querySelectorAll('[data-copies]')) {
  button.hidden = false;
  button.addEventListener('click', () => copy(button));
}
if (document.getElementById('live')) setTimeout(keepLive, 1000, Date.now());
