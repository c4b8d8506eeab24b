Rails.application.routes.draw do
  get "*code", to: "redirects#show", format: false
end
