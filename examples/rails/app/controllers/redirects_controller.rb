class RedirectsController < ActionController::Base
  def show
    link = ShortLink.lookup(params[:code])
    case link["status"]
    when "live" then redirect_to ascii_only(link["url"]), allow_other_host: true
    when "expired", "disabled", "retired" then head :gone
    else head :not_found
    end
  end

  private

  # A header takes only ASCII. Escapes that the URL already has stay as they are.
  def ascii_only(url)
    url.gsub(/[^[:ascii:]]+/) { |text| ERB::Util.url_encode(text) }
  end
end
