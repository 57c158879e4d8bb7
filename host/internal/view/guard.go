package view

import (
	"crypto/subtle"
	"fmt"
	"net/http"
	"strings"
)

const loopback = "127.0.0.1"

// maxForm is the most bytes of a posted form. The longest holds a lesson or a crumb's key.
const maxForm = 64 << 10

var safetyHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	// With "no-referrer", a browser would also blank the Origin of our own forms.
	"Referrer-Policy":              "same-origin",
	"Cache-Control":                "no-store",
	"X-Content-Type-Options":       "nosniff",
	"X-DNS-Prefetch-Control":       "off",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
}

// handler serves only the person who has the address, and calls onUse for each of their requests.
func (s *site) handler(onUse func()) http.Handler {
	routes := http.MaxBytesHandler(s.routes(), maxForm)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range safetyHeaders {
			w.Header().Set(name, value)
		}
		if why := s.refusal(r); why != "" {
			http.Error(w, why+" Open the whole address that `brainspike view` printed.", http.StatusForbidden)
			return
		}
		onUse()
		routes.ServeHTTP(w, r)
	})
}

// refusal says why a request may not come in, or nothing. The token is in the path and not
// in a cookie, which a browser would also send to every other port of this machine.
func (s *site) refusal(r *http.Request) string {
	token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	origin := r.Header.Get("Origin")
	switch {
	case !s.isOwnHost(r.Host):
		// Another site can make its own name point to this machine.
		return "This request names another host."
	case origin != "" && origin != "http://"+r.Host:
		return "This request comes from another site."
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		return "This address lacks the token, which is new each time."
	}
	return ""
}

func (s *site) isOwnHost(host string) bool {
	if !strings.Contains(host, ":") {
		host += ":80"
	}
	return host == fmt.Sprintf("%s:%d", loopback, s.port) || host == fmt.Sprintf("localhost:%d", s.port)
}
